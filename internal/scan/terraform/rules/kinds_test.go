package rules_test

import (
	"strings"
	"testing"

	"driftbot/internal/drift"
)

func TestATextForPeopleIsLowWhenOnlyItsWordsChange(t *testing.T) {
	checkRisks(t, []riskCase{
		{"acme_client_scope update", `{"consent_screen_text": <"See your orders"|"Read your order history"|"See your orders">}`, drift.Low},
		{"acme_mailer update", `{"subject": <"Welcome"|"Welcome to Tern!">}`, drift.Low},
		{"acme_portal update", `{"greeting": <"Hello {{name}}, see https://a.example/x"|"Hi {{name}}, open https://a.example/x">}`, drift.Low},
		{"acme_portal update", `{"denied_html": <"\u003cp\u003eAsk IT.\u003c/p\u003e"|"\u003cp\u003eAsk the desk.\u003c/p\u003e">}`, drift.Low},

		{"acme_portal update", `{"greeting": <"Sign in at a.example"|"Sign in at b.example">}`, medium},
		{"acme_portal update", `{"greeting": <"Call 5550100 now"|"Call 5550199 now">}`, medium},
		{"acme_portal update", `{"denied_html": <"Ask IT"|"Ask IT \u003cscript\u003erun\u003c/script\u003e">}`, medium},
		{"acme_mailer update", `{"message": <"Disk is full @ops"|"Disk is full">}`, medium},
		{"acme_mailer update", `{"expected_text": <"All is well"|"All is">}`, medium},
		{"acme_mailer update", `{"filter": [{"subject": <"Disk is full"|"Disk">}]}`, medium},
		{"acme_mailer update", `{"sql_text": <"Select one from orders"|"Delete from orders">}`, medium},
		{"acme_mailer update", `{"prompt_text": <"Never give refunds"|"Give refunds">}`, medium},
		{"acme_federation update", `{"subject": <"deploy"|"admin">}`, medium},
		{"acme_federation update", `{"subject": <"Tern Deploy"|"Tern Admin">}`, medium},
	})
}

func TestANearbyAmountIsLowByItsUnit(t *testing.T) {
	checkRisks(t, []riskCase{
		{"acme_variant update", `{"options": {"width": <200|240>}}`, drift.Low},
		{"acme_warehouse update", `{"auto_stop_mins": <20|30|20>}`, drift.Low},
		{"acme_cluster update", `{"number_of_nodes": <4|6>}`, drift.Low},
		{"acme_app_monitor update", `{"session_sample_rate": <0.1|0.15>}`, drift.Low},

		{"acme_cluster update", `{"number_of_nodes": <6|4>}`, medium},
		{"acme_variant update", `{"options": {"width": <200|2400>}}`, medium},
		{"acme_topic update", `{"partition_count": <4|6>}`, medium},
		{"acme_waf_rule update", `{"request_count": <100|200>}`, medium},
		{"acme_table update", `{"purge_mins": <60|30>}`, medium},
		{"acme_audit_log update", `{"session_sample_ratio": <1|0.5>}`, medium},
	})
}

func TestAWordForAProtectionCanMislead(t *testing.T) {
	checkRisks(t, []riskCase{
		{"acme_workflow_settings update", `{"can_approve_reviews": <false|true>}`, medium},
		{"acme_function update", `{"security_definer": <false|true>}`, medium},
		{"acme_gateway update", `{"monitoring_mode_enabled": <false|true>}`, medium},
		{"acme_admission update", `{"audit_mode": <false|true>}`, medium},
		{"acme_variant update", `{"never_require_signed_urls": <false|true>}`, medium},
		{"acme_monitor update", `{"dont_notify": <false|true>}`, medium},
	})
}

func TestANewResourceIsLowOnlyIfItsLastWordsSaySo(t *testing.T) {
	checkRisks(t, []riskCase{
		{"acme_incident_custom_field create", `{"name": "region"}`, drift.Low},
		{"acme_realm_localization create", `{"locale": "nl"}`, drift.Low},
		{"acme_release_link create", `{"name": "Handbook"}`, drift.Low},
		{"acme_oncall_shift create", `{"name": "Days"}`, drift.Low},
		{"acme_alert_condition create", `{"name": "errors"}`, drift.Low},
		{"acme_group create", `{"name": "design"}`, drift.Low},
		{"aws_ssoadmin_permission_set create", `{"name": "design"}`, drift.Low},
		{"aws_msk_configuration create", `{"name": "events"}`, drift.Low},
		{"google_parameter_manager_parameter create", `{"parameter_id": "copy", "deletion_policy": "DELETE"}`, drift.Low},

		{"acme_group_owner create", `{"group_id": "a"}`, medium},
		{"acme_team_sponsor create", `{"team_id": "a"}`, medium},
		{"acme_security_manager create", `{"team_slug": "contractors"}`, medium},
		{"acme_organization_role_team create", `{"team_slug": "contractors"}`, medium},
		{"acme_private_link create", `{"name": "partner"}`, medium},
		{"okta_group_owner create", `{"group_id": "a"}`, medium},
		{"databricks_global_init_script create", `{"name": "a"}`, medium},
		{"datadog_logs_index_order create", `{"name": "a"}`, medium},
	})
}

func TestANewOrderSaysWhatComesEarlier(t *testing.T) {
	for values, want := range map[string]string{
		`{"indexes": [<"audit", "payments", "catch-all"|"audit", "catch-all", "payments">]}`: "puts `catch-all` before `payments`",
		`{"rules": [<{"name": "deny"}, {"name": "any"}|{"name": "any"}, {"name": "deny"}>]}`: "puts `any` before `deny`",
		`{"rules": [<"x9Heron7Qz", "a"|"a", "x9Heron7Qz">]}`:                                 "No rule knows what the change to `rules` does",
	} {
		notes := planCase{resource: "acme_index_order update", values: values}.notes(t)
		if len(notes) != 1 || !strings.Contains(string(notes[0].Text), want) {
			t.Errorf("%s: got %v, want %q", values, notes, want)
		}
	}
}
