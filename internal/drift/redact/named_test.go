package redact_test

import (
	"testing"

	"driftbot/internal/drift/redact"
)

func TestASecretFromTheEnvironmentIsHiddenWhateverItsLengthOrStart(t *testing.T) {
	for name, secret := range map[string]string{
		"DB_PASSWORD": "hunter2", "API_SECRET_KEY": "/k3Jd9xQ", "PGPASSWORD": "letmein", "SMTP_PASS": "x9!k", "CARD_PIN": "493817",
		"AWS_SECRET_ACCESS_KEY": "/wJalr/K7MDENG", "TF_VAR_dbPassword": "/onlyletters", "SIGNING_KEY": "/q+Zr81", "SESSION_KEY": "/Jd9x+Qm2",
	} {
		var r redact.Redactor
		r.Secrets.AddEnvironment([]string{name + "=" + secret})
		if got := r.Text("cannot log in with '" + secret + "'"); got != "cannot log in with '[hidden]'" {
			t.Errorf("%s: got %q", name, got)
		}
		if shownUnder(r, "note", "uses "+secret) != "" {
			t.Errorf("%s shows in a value", name)
		}
	}
}

func TestANamedSecretIsHiddenInAddresses(t *testing.T) {
	var r redact.Redactor
	r.Secrets.AddEnvironment([]string{"DB_PASSWORD=hunter2", "DATABASE_URL=postgres://app:p%40ss77@db/app"})
	if got := r.Name("Exec[mysql -phunter2 p@ss77]"); got != "Exec[mysql -p[hidden] [hidden]]" {
		t.Errorf("got %q", got)
	}
}

func TestOrdinaryWordsAndPathsOfTheEnvironmentStay(t *testing.T) {
	var r redact.Redactor
	r.Secrets.AddEnvironment([]string{
		"PWD=/builds/acme", "OLDPWD=/b", "SSH_AUTH_SOCK=/sockets/agent", "GOOGLE_APPLICATION_CREDENTIALS=/gcp/sa.json", "KUBECONFIG=/kube/config",
		"SSH_PRIVATE_KEY=/home/ci/id_rsa", "VAULT_PASSWORD_FILE=/v/pw", "PASSWORD_STORE_DIR=/store", "ARM_USE_TOKEN=true", "ANSIBLE_ASK_PASS=False",
		"AUTH_METHOD=oidc", "DB_PASSWORD=root", "TOKEN_TIMEOUT=3600", "MY_TOKEN=none", "APP_SECRET=plan", "CACHE_KEY=main", "GRAFANA_PASSWORD=grafana",
	})
	for _, text := range []string{
		"cannot open /builds/acme/a, /b, /sockets/agent, /gcp/sa.json, /kube/config, /home/ci/id_rsa, /v/pw or /store",
		"true or False: oidc as root on main gives none after 3600 s", "the planned explanation of grafana",
	} {
		if got := r.Text(text); got != text {
			t.Errorf("got  %q\nwant %q", got, text)
		}
	}
}

func TestWhichDataIsSecretByName(t *testing.T) {
	for want, cases := range map[bool][][]string{
		true: {
			{"profile::db::password", "hunter2"}, {"passwords", "alice", "letmein"}, {"db_password_prod", "x7-Kq-19z"}, {"secrets::db", "Tr0ub4dor"},
			{"app", "credentials", "stripe", "rk-77-abcd"}, {"ldap::bindpw", "opensesame"}, {"snmp_community", "n0c-r3ad0nly"}, {"db", "password", "pa{ss}w0rd"},
		},
		false: {
			{"profile::auth::server", "ldap01.example.test"}, {"sshd::password_authentication", "without-password"}, {"password_max_age", "99999"},
			{"secrets", "name", "app-db-01"}, {"token_url", "https://id.example.test/v2/token"}, {"gpg_key", "https://example.test/key.asc"},
			{"db_password", "description", "The password of DB 1"}, {"private_key", "puppet:///modules/pki/a"}, {"private_key", "files/id_rsa.pem"},
			{"db_password", "{{ vault_db }}"}, {"db_password", "%{lookup('db')}"}, {"update_password", "on_create"}, {"db_password", "postgres"},
			{"ssh_authorized_keys", "alice", "type", "ssh-ed25519"}, {"secret_store", "version", "1.27.0-rc1"}, {"sort_key", "created_at"},
			{"vault::token_policies", "read-only"}, {"public_key", "ssh-rsa-2048"},
		},
	} {
		for _, c := range cases {
			var secrets redact.Secrets
			names, value := c[:len(c)-1], c[len(c)-1]
			secrets.AddNamed(names, value)
			if got := secrets.In("a " + value + " b"); got != want {
				t.Errorf("%q: secret is %v", c, got)
			}
		}
	}
}

func TestASecretSettingIsHiddenInAnySyntax(t *testing.T) {
	for _, text := range []string{
		`<password>hunter2</password>`, "<db:Password encrypted=\"no\">\n  hunter2\n</db:Password>", `<apiKey><![CDATA[hunter2]]></apiKey>`,
		`<property name="db.password" value="hunter2"/>`, `<add value='hunter2' key='ApiKey'/>`, `<entry key="password">hunter2</entry>`,
		"<name>fs.secret.key</name>\n<value>hunter2</value>", "<key>Password</key>\n<string>hunter2</string>",
		`define( 'DB_PASSWORD', 'hunter2' );`, `$cfg['password'] = 'hunter2';`, `"password" : "hunter2",`, `password := "hunter2"`,
		`{default_pass, <<"hunter2">>}`, `db.setPassword("hunter2")`, `CREATE USER a IDENTIFIED BY 'hunter2';`, `ALTER ROLE a WITH PASSWORD 'hunter2';`,
		`machine example.test login a password hunter2`, `SetEnv DB_PASSWORD hunter2`, `set $api_token "hunter2";`, `bindpw hunter2`, `psk="hunter2"`,
		"  - name: DB_PASSWORD\n    value: hunter2", `curl -u app:hunter2 https://example.test`, `rootpw = hunter2`, `db.password.prod=hunter2`,
	} {
		r := redact.Redactor{Mode: redact.All}
		if shownUnder(r, "content", "first\n"+text+"\n") != "" {
			t.Errorf("a diff shows %q", text)
		}
		var leaked redact.Secrets
		leaked.AddExactly("hunter2")
		if got := r.Text("cannot read:\n" + text); leaked.In(got) {
			t.Errorf("an error shows %q", got)
		}
	}
}

func TestOrdinarySettingsAreShownInAnySyntax(t *testing.T) {
	for _, text := range []string{
		`<port>8080</port>`, "<password></password>\n<user>a</user>", `<passwordLength>12</passwordLength>`, `<tokenFile>/run/token</tokenFile>`,
		"<secrets>\n  <count>2</count>\n</secrets>", `<property name="pool.size" value="5"/>`, `<auth-method>BASIC</auth-method>`, `<bypass>cache</bypass>`,
		`define('DB_NAME', 'shop');`, `fields = ['password', 'email']`, "# Ask for the password twice", "- name: LOG_LEVEL\n  value: debug",
		`docker run -u 1000:1000 app`, `SetEnv APP_ENV production`, `<usePassword>true</usePassword>`, `The 'password' field is required`,
	} {
		r := redact.Redactor{Mode: redact.All}
		if shownUnder(r, "content", "first\n"+text+"\n") != redact.All || r.Text(text) != text {
			t.Errorf("%q is hidden: %q", text, r.Text(text))
		}
	}
}

func TestOnlyAmongInputsIsAListOfSecretsOneOfNames(t *testing.T) {
	data := map[string]any{"secrets": []any{"open-sesame"}}
	var inData, inInputs redact.Secrets
	inData.AddData(data)
	inInputs.AddInputs(data)
	if !inData.In("open-sesame") || inInputs.In("open-sesame") {
		t.Errorf("hidden in data: %v, among inputs: %v", inData.In("open-sesame"), inInputs.In("open-sesame"))
	}
}
