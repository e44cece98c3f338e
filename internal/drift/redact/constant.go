package redact

import (
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/text/ident"
	"driftbot/internal/text/lazy"
)

// This file recognizes a constant of several words, such as RedirectToLoginPage. A passphrase has the same shape, but other words.

var (
	isJoinedWords = whole(`[A-Za-z][a-z]{1,15}([A-Z][a-z]{1,15}){1,5}|[a-z]{2,16}(_[a-z]{2,16}){1,5}`)
	isJoinedTerms = whole(`[A-Za-z][a-z]{1,15}(([A-Z]{1,2}|[_.:-][A-Za-z])[a-z]{1,15}){1,7}`)
	// beforeWord is where a word of one capital ends, as in OneAtATime.
	beforeWord = lazy.Regexp(`([A-Z])([A-Z][a-z])`)
)

// isConstant wants half of the words to be an enumeration's, or nearly all to be terms of the trade.
func isConstant(text string) bool {
	if !isJoinedTerms(text) || SecretName(text) {
		return false
	}
	parts := strings.Split(ident.Snake(beforeWord().ReplaceAllString(text, "${1}_$2")), "_")
	unknown := pie.FilterNot(parts, func(word string) bool { return isSwitchWord(word) || isOtherWord(word) })
	foreign := pie.FilterNot(unknown, isTerm)
	return isJoinedWords(text) && 2*len(unknown) <= len(parts) || 4*len(foreign) <= len(parts)
}

// isTerm has too many words to vouch for a single one, which may be a weak password.
var isTerm = wordSet(`
	a accelerator accounts acl action actions activation activity add additional address addresses affinity after age agent aggregated
	aggregation alarm alerts algorithm alias allocated allocation alternate amount analysis analytics anomaly api app application
	applications apply artifact assertion assessment asset assign assignment association at attachment attempts attestation attribute
	attributes audience authority authorizer automated automation autoscaling average backend background backoff backups bandwidth
	base baseline before behavior billing bind binding blob blocks body boot bot bound boundary broker browser bucket budget buffer
	build bundle bytes caching call caller can capacity capture case catalog category cdn certificate chain change changed channel
	check checks checksum child cidr cipher claim claims class cleanup cluster collection column command comment common complete
	completion compliance component compression compute concurrency concurrent condition config configuration conflict connection
	connections connectivity connector consistency constraint consumer contact container content context controller copy core cost cpu
	created creation criteria current dashboard database dataset date day days dead defaults defined definition delay delegated
	delegation deletion delivery deploy deployment desired destination detail detailed device diagnostics digest direction directory
	disconnect discovery disk display distribution document domain download duration edge effective elastic empty encoding encryption
	end endpoint engine entity entry environment equal errors evaluation event events eviction exchange excluded exclusion execution
	exfiltration existing expected expiration expire explicit express expression extended extension failed failures fallback fast
	feature federated field file files filter final finding firewall fixed flag flow folder format forwarded forwarding frequency
	frontend function general generated grace greater groups half handler header headers health healthy history hook hostname hour
	hours hybrid id identifier idle image incident included incremental index infrastructure ingestion initial injection inline input
	insights inspect inspection install instance instances instant integration integrity interactive interface interval invalid
	invocation isolation issue issuer item job join kind label labels large latency launch lease length less lifecycle lifetime limit
	line linear link linked listener live location lock logical login logout logs long lookup loss machine mail main maintenance major
	malware management map mapping mask masking matching media membership memory message messages metadata method metric migration
	minor minute minutes mirror missing mode model modified monitoring month mount name names namespace native new next nodes
	notification notifications null number object objects one online operation operations optimized option order organizational
	original other out output outstanding over override owned ownership package packet page parallel parameter parent partition
	partner passthrough path pattern pause peer percent percentage period permission permissions permitted phase pipeline placement
	plan platform pod point policies pool port ports preference preserve price principal priority privileged probe process processing
	producer product production progress projects propagation properties property protection protocol provisioning publish publisher
	query queue quota range rate ratio raw ready realtime reason receiver record records recovery recurring redundancy reference
	regions register registration registry relative relay release remote remove renewal repair replicas replication reservation reset
	resolution resolver resource resources response rest restart restriction result retention retry return reuse reverse revision
	revocation rewrite risk roles rollback rollout rotation route router routing row rule rules run runtime sample sampling scale
	scaling scan scanning schedule scheduling schema scope scoped script search second seconds security segment selection selector
	self send sender sensitive serial servers serving sessions set setting settings severity shard share sharing short shutdown signed
	signing simple size slot small snapshot soft source sources specific split sql ssd stage staging start startup state stateful
	stateless statement status step stop storage store strategy stream streaming string subject subnets subscriber subscription sum
	support supported table tables target task template terminate termination test than threat threshold throughput tier tiering time
	timeout timestamp topic total traces tracing tracking transfer transform transit transition transparent transport trust ttl tunnel
	two type types unhealthy unique unit unknown unsafe until updated updates upgrade upload upstream uri url use used utilization
	valid validate validation value values vault verbatim verification version versioning virtual visibility vm volume vpn
	vulnerability waf wait warm watch web week weight when window worker workflow workload workspace writes year zero zones`)

// isVariablesKey tells the name of a variable, such as DEPLOY_TOKEN, from a key that is a secret.
func isVariablesKey(text string) bool {
	parts := strings.Split(strings.ToLower(text), "_")
	known := pie.Filter(parts, func(word string) bool { return isOtherWord(word) || isTerm(word) || SecretName("a_"+word) })
	return isShoutedChoice(text) && 2*len(known) >= len(parts)
}
