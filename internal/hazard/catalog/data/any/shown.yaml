# What lets a value be shown. Nothing here shows one that is marked, named like a secret, or in a free-form place.
shown:
  # Words that turn something on, off, up or down.
  switches: >-
    on off yes no true false enable enabled disable disabled active inactive none all any always never auto automatic manual allow
    allowed deny denied block blocked accept reject drop skip ignore bypass permit forbid forbidden require required optional prefer
    preferred mandatory enforce enforced enforcing permissive audit evaluate detection prevention strict lax full flexible partial
    minimal basic standard verify verified unverified ca secure insecure only public private internal external restricted unrestricted
    limited unlimited low medium high critical trace debug info notice warn warning error fatal panic verbose log ddl mod read write
    http https tcp udp icmp tls tlsv ssl ssh grpc quic plaintext encrypted unencrypted md scram sha rbac node
  # The other words that enumerations are made of.
  enumerations: >-
    admin admins administrator administrators owner owners member members maintain maintainer maintainers developer developers reporter
    reader readers writer editor viewer contributor collaborator collaborators operator manager guest user users everyone anyone
    anonymous authenticated unauthenticated authentication authorized trusted untrusted confidential bearer pull push triage readonly
    readwrite ro rw list get put post patch head options create update delete select insert truncate execute usage connect references
    trigger temporary sudo manage view edit sign encrypt decrypt wrap unwrap import export purge recover backup restore rotate and or
    not to from by with without if for of per as is in non redirect forward match matches equals contains starts ends exact prefix
    suffix regex origin host same site cross challenge managed js captcha count simulate monitor alert notify report quarantine throttle
    ban under attack essentially aggressive simplified selected local global regional zonal zone region geo redundant organization org
    enterprise team group project repository repo account tenant branch branches tag tags protected unprotected visible hidden closed
    locked unlocked archived paused suspended stopped running pending merge squash rebase commit request requests review approved
    approval dismissed inbound outbound ingress egress traffic network networks internet vpc vnet subnet peering gateway proxy direct
    load balancer balancing cloud ip ipv dns dual stack static dynamic dedicated shared isolated default custom legacy modern compatible
    intermediate recommended classic premium free pro business advanced enhanced burstable spot preemptible demand provisioned
    serverless reserved hot cool cold archive durable persistent ephemeral immutable mutable retain keep abandon destroy force prevent
    replace overwrite append inherit hourly daily weekly monthly yearly continuous once immediate immediately deferred scheduled rolling
    sync async primary secondary replica standby failover single multi multiple first last latest stable rapid regular preview beta
    least most min max minimum maximum lower upper round robin random weighted sticky session service services system assigned customer
    provider server client mutual identity role policy access control based level oidc openid oauth saml ldap jwt iam kms hsm sso mfa
    totp sms email phone profile offline implicit code refresh batch grant consent alternative conditional unanimous affirmative
    consensus positive negative discouraged unspecified inherited unset aes rsa ec ecdsa ed gcm cbc rs es hs ps aws azure google
    microsoft github logging metrics data cache cached success failure fail ok open close up down include exclude json text binary linux
    windows forever infinite permanent indefinite expired revoked rotating exclusive compact backward transitive everything nothing
    nobody authenticate funnel exit invite invited approve suppress resolve resolved acknowledge escalate drain blackhole flood
    enforcement deprecated experimental beta alpha general available availability locally cheapest fastest balanced performance economy
  # Terms of the trade. There are too many to vouch for a single one, which may be a weak password.
  terms: >-
    a abac absent absolute accelerator accounts acl action actions activation activity add additional address addresses affinity after
    age agent aggregated aggregation agreement alarm alb alerts algorithm alias allocated allocation alternate amd ami amount analysis
    analytics anomaly api app application applications apply arm arn artifact asg assertion assessment asset assign assignment
    association at attachment attempts attestation attribute attributes audience auth authority authorizer automated automation
    autoscaling average avro backend background backoff backups bandwidth base baseline before behavior best bidirectional billing bind
    binding blob blocks body bool boolean boot bot both bounce bound boundary bridge broker browser bucket budget buffer build bundle
    bus bytes caching calendar call caller can cancel cancelled capacity capture case catalog category cdn center central certificate
    chain change changed channel check checks checksum child cidr cipher claim claims class cleanup cloudfront cloudwatch cluster cname
    collection column command comment common complete completed completion compliance component compression compute concurrency
    concurrent condition config configuration conflict connection connections connectivity connector consistency constraint consumer
    contact container content context continue controller copy core cost cpu created creation criteria csv current dashboard database
    dataset date day days db dead defaults defined definition delay delegated delegation deleted deleting deletion delivery delta deploy
    deployment derived desired destination detail detailed dev development device dhcp diagnostics digest direction directory disconnect
    discovery disk display distribution document domain double download draft dualstack duration dynamodb east ebs ecr ecs edge
    effective efs eks elastic emit empty encoding encryption end endpoint engine entity entry environment equal errors evaluation event
    events every eviction exceeded exchange excluded exclusion exec execution exfiltration existing exists expected expiration expire
    explicit express expression extended extension extra failed failures fallback fargate fast feature federated field file files filter
    final finding fips firehose firewall fixed flag fleet flow folder forecast format forwarded forwarding frequency frontend ftp ftps
    function gauge gb gcp gcs general generated generation git glacier governance gpu grace graceful greater groups gzip half handler
    hash hdd header headers health healthy hibernate history hmac hook hostname hour hours hub hybrid id identifier idle ids image
    incident included incremental index inference informational infrastructure ingestion initial injection inline input insights inspect
    inspection install installed instance instances instant int integrated integration integrity intelligent interactive interface
    interruptible interval invalid invocation isolation issue issuer item job join kind kinesis label labels lambda large latency launch
    lb lease left legal length less lifecycle lifetime limit line linear link linked listener live location lock logical login logout
    logs long lookup loss lowest machine mail main maintenance major malware management manifest map mapping mask masking matching mean
    media medium membership memory message messages metadata method metric micro migration milliseconds minor minute minutes mirror
    missing mixed mode model moderate modified monitoring month months mount mysql name named names namespace nano nat native new next
    nodes normal north notification notifications null number nvme object objects one online opensearch operation operations
    optimization optimized option order organizational original os other out output outstanding over override owned ownership package
    packet page parallel parameter parent parquet partition partner passthrough path pattern pause peer percent percentage period
    permanently permission permissions permitted phase pipeline placement plain plan platform pod point policies pool port ports
    postgres postgresql preference preserve previous price principal priority privileged proactive probe process processing producer
    product production progress projects propagation properties property proportional protection protobuf protocol provided provisioning
    publish publisher purpose query queue queued quota range ranges rate ratio raw rds ready realtime reason reboot receiver
    recommendation record records recovery recurring redis redshift redundancy ref reference regions register registration registry
    relative relay release remote remove removed renewal repair replicas replication requester reservation reset resolution resolver
    resource resources response rest restart restriction result resume retention retry return reuse reverse revision revocation rewrite
    right risk roles rollback rollout rotation route router routing row rule rules run runner runtime sample sampling scale scaling scan
    scanning schedule scheduling schema scope scoped script search second seconds security segment selection selector self send sender
    sensitive serial servers serving sessions set setting settings severity shard share sharing shift short shutdown signed signing
    simple size slot small smb snapshot sni sns soft software source sources south specific specified split sql sqs ssd sse ssm stage
    staging start started startup state stateful stateless statement status step stop storage store strategy stream streaming string
    subdomains subject subnets subscriber subscription succeeded sum support supported switch table tables target targeted task template
    tenancy terminate termination test than threat threshold throughput tier tiering time timeout timestamp topic total traces tracing
    tracking training transfer transform transit transition transparent transport trim trust ttl tuning tunnel two txt type types
    unavailable unhealthy unique unit units unknown unsafe unsupported until unused updated updates upgrade upload upstream uri url use
    used utilization valid validate validation value values vault vcpu verbatim verification version versioning virtual visibility vm
    volume vpn vulnerability waf wait warm watch web week weeks weight west when window within worker workflow workload workspace writes
    xlarge year years zero zip zones

  # The rest are regular expressions for the last words of an attribute's name.
  # It takes one of a few words.
  choosing: >-
    levels? modes? actions? permissions? privileges? capabilities scopes? polic(y|ies) enforcement operator severity behaviou?rs?
    preferences? requirements? methods? flows? protocols? algorithms? usages? ops opts grants? restrictions? comparator comparison logic
    scheme edition format frequency units? channel purpose affinity egress ingress bypass features? categories countries locations
    regions lifespan validity lifetime versions? phase curve rights operations? plugin driver codec encoding collation dialect language
    platform architecture processes provider theme decision state status kind plan subplan protection sensitivity urgency priority
    tenancy caching compression precision granularity statistic aggregation consistency compatibility allocation variant locales?
    time_?zone collate ctype charset day weekdays? (week|month)s? factors metrics extensions (warehouse|node|machine|cluster)_size attr
    claim_keys spec option convention layout orientation preset week_start alg algs credits shape classification on_delete mechanisms?
    techniques? approach semantics enroll jurisdiction tlp syntax propagation alignment align position style palette sizing aggregator
    grouping resolution runtimes? concern granularities payer serde algo manufacturers? compatibilities
  # It takes a name, a prefix or a pattern.
  selecting: >-
    prefix(es)? prefix_match suffix(es)? patterns? globs? paths subjects? sub audiences? aud branch(es)? refs? includes? excludes?
    repository repositories repository_owner revision route_key teams? reviewers contexts checks databases? schemas? objects tables
    namespaces environments services projects policies scopes realm backend mount organization src dst emails recipients cidrs arns
    client_id_list
  # It takes the name of something else.
  naming: >-
    fields? alerts rules rule_ids attributes dimensions indexes workflows assignments identities destinations? targets? sources?
    resource providers products apps networks subnetworks gateways profiles? templates controls standards tactics techniques severities
    clusters buckets queues functions packages pipelines publications listeners components tenants channels timings aliases classes
    formats platforms architectures options warehouse catalog collection index view integration chart release stack app application org
    site datacenter workspace workgroup issuers claim flow_alias contact_point receiver id_or_num logins country ou identity subnet vpc
    router gateway disk volume snapshot container hub lake space interface attachment attribute objects? directory directories dir
    subdirectory filename files? filepath link set point store system authority framework extension dimension vendor stream library repo
    share accessor balancer partition perimeter component connector bus route event asset node package pipeline broker device monitor
    quota analyzer provisioner controller facet col db fullname sequence reservation taxonomy tool check
  # Lists whose elements are free texts, or what a request must match. Those of other lists are names.
  texts: >-
    values commands lines statements args arguments parameters params settings configs options inputs outputs items entries texts
    strings words phrases contents messages samples examples defaults equals contains matches matchers expressions queries filters
    selectors conditions communities hashes digests thumbprints fingerprints seeds certs certificates licenses macs uuids guids
