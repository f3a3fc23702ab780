name: embed
description: >-
  Find the document that answers a query in other words, among near misses. Relevance is model-labelled.
defaults: {runs: 1}
corpus:
  bank-statements: >-
    Your bank can send monthly statements by email instead of on paper; switch this on under Settings.
  bedroom-paint: >-
    Paint an upstairs bedroom in pale colours to make the most of the light under a sloping roof.
  bird-feeding: "Garden birds welcome peanuts and suet, hung where cats cannot reach them."
  bird-migration: >-
    Swallows spend the cold months in Africa, where insects are plentiful, and return north in spring.
  bread-rise: "Dough stays dense when the yeast is too old or the kitchen too cold for it to ferment."
  bread-storage: >-
    A loaf keeps for days in a paper bag, and slices can come out of the freezer straight into the toaster.
  burn-care: >-
    Hold a scald under cool running water for twenty minutes, then cover it loosely with cling film.
  car-key: "A spare car key can be cut and programmed by a dealer or a locksmith in about an hour."
  coin-collecting: "Old money can be worth a lot to collectors if the coin is rare and shows little wear."
  db-index: "An index on the filtered column lets the database avoid scanning every row of a large table."
  deposit: "A landlord must repay the security deposit when a tenancy ends, less the cost of any damage."
  dog-anxiety: >-
    Pets that howl or chew furniture when left alone can be helped by short absences that lengthen gradually.
  flight-baggage: "On a flight to Tokyo, each passenger may check in two bags of up to 23 kilograms."
  flu-symptoms: "Flu comes on suddenly, with fever, aching muscles and a dry cough, and lasts about a week."
  git-push: "A change is pushed to the remote with git push, which needs an upstream branch the first time."
  git-revert: >-
    Running git revert records a new commit that cancels an earlier one, without rewriting shared history.
  inflation: "When prices rise across the economy, each unit of currency buys less than it did before."
  jet-lag: >-
    After crossing several time zones, morning daylight and regular meals help the body clock to adjust.
  jump-start: >-
    Connect the red leads to both positive terminals, earth the black one, and let the other vehicle charge
    the dead battery.
  memory-leak: >-
    Objects that stay referenced are never freed, so the heap of a long-lived process grows without bound.
  moving-boxes: "When moving out of a flat, pack books in small boxes and label each box with its room."
  overwatering: "Yellow, limp foliage and soggy soil mean that the roots are rotting. Let the pot dry out."
  phishing: >-
    Fraudulent messages imitate a trusted company and urge the reader to type a password into a fake site.
  plant-toxic: >-
    Lilies are a dangerous houseplant for cats, which can be poisoned if they drink from the vase.
  puppy-food: "A puppy needs three or four small meals a day until it is six months old."
  ram-upgrade: "To fit more RAM in a server, power it off and press matching modules into the paired slots."
  sea-salt: >-
    The sea is salty because rivers carry in dissolved minerals, which stay behind when water evaporates.
  shirt-ironing: "Iron a white shirt while it is slightly damp, starting with the collar and the cuffs."
  spaced-practice: >-
    Reviewing flashcards at growing intervals fixes vocabulary in long-term memory better than cramming does.
  spanish-origins: "Many Spanish words that begin with al- came from Arabic during the Middle Ages."
  sql-injection: "Never build a SQL query by joining strings from users; pass the values as bound parameters."
  stain-removal: >-
    Blot a red wine spill at once, rinse the fabric from behind in cold water, and launder it before it dries.
  storm-insurance: "Home insurance usually covers roof tiles lost during a storm, but not fences or gates."
  tea-brewing: >-
    Green tea turns bitter in boiling water, so let the kettle stand before pouring it on the leaves.
  thunder: "Lightning heats the air so abruptly that it expands in a shock wave, which is heard as a rumble."
  tides: "The Moon's gravity pulls on the oceans, so the water along a coast rises and falls twice a day."
  tyre-repair: >-
    To mend a puncture, lever the tyre off the rim, find the hole in the inner tube and glue a patch over it.
  vaccines: >-
    A harmless piece of a germ trains the immune system to recognise and fight the real infection later.
  wheel-truing: >-
    A bike wheel that wobbles from side to side is straightened by tightening its spokes a quarter turn at a
    time.
  wifi-range: "Thick walls weaken a wireless signal. Put the router somewhere central, or add a mesh node."
tasks:
  - id: tyre-repair
    prompt: my bike wheel keeps going flat
    checks:
      found: {type: recall, relevant: [tyre-repair], k: 3}
    controls:
      - {name: reference, score: 1, reply: "tyre-repair\nwheel-truing"}
      - {name: ranked-fourth, score: 0, reply: "wheel-truing\nbread-storage\nmoving-boxes\ntyre-repair"}

  - id: bread-rise
    prompt: why did my loaf come out like a brick
    checks:
      found: {type: recall, relevant: [bread-rise], k: 3}
    controls:
      - {name: reference, score: 1, reply: "bread-rise\nbread-storage"}
      - {name: ranked-fourth, score: 0, reply: "bread-storage\nbank-statements\nbedroom-paint\nbread-rise"}

  - id: git-revert
    prompt: take back a change that I already pushed
    checks:
      found: {type: recall, relevant: [git-revert], k: 3}
    controls:
      - {name: reference, score: 1, reply: "git-revert\ngit-push"}
      - {name: ranked-fourth, score: 0, reply: "git-push\ndog-anxiety\nmemory-leak\ngit-revert"}

  - id: db-index
    prompt: speed up a slow SQL query
    checks:
      found: {type: recall, relevant: [db-index], k: 3}
    controls:
      - {name: reference, score: 1, reply: "db-index\nsql-injection"}
      - {name: ranked-fourth, score: 0, reply: "sql-injection\nbank-statements\nbedroom-paint\ndb-index"}

  - id: jet-lag
    prompt: cannot sleep since my flight to Tokyo
    checks:
      found: {type: recall, relevant: [jet-lag], k: 3}
    controls:
      - {name: reference, score: 1, reply: "jet-lag\nflight-baggage"}
      - {name: ranked-fourth, score: 0, reply: "flight-baggage\nbird-feeding\nbank-statements\njet-lag"}

  - id: overwatering
    prompt: did I give my houseplant too much to drink
    checks:
      found: {type: recall, relevant: [overwatering], k: 3}
    controls:
      - {name: reference, score: 1, reply: "overwatering\nplant-toxic"}
      - {name: ranked-fourth, score: 0, reply: "plant-toxic\nbank-statements\nbedroom-paint\noverwatering"}

  - id: tides
    prompt: what makes the sea come in and go out
    checks:
      found: {type: recall, relevant: [tides], k: 3}
    controls:
      - {name: reference, score: 1, reply: "tides\nsea-salt"}
      - {name: ranked-fourth, score: 0, reply: "sea-salt\nbread-storage\nbank-statements\ntides"}

  - id: inflation
    prompt: why is my money worth so little these days
    checks:
      found: {type: recall, relevant: [inflation], k: 3}
    controls:
      - {name: reference, score: 1, reply: "inflation\ncoin-collecting"}
      - {name: ranked-fourth, score: 0, reply: "coin-collecting\nbread-storage\nbank-statements\ninflation"}

  - id: phishing
    prompt: is this email really from my bank
    checks:
      found: {type: recall, relevant: [phishing], k: 3}
    controls:
      - {name: reference, score: 1, reply: "phishing\nbank-statements"}
      - {name: ranked-fourth, score: 0, reply: "bank-statements\nplant-toxic\nspanish-origins\nphishing"}

  - id: burn-care
    prompt: spilled boiling tea on my hand
    checks:
      found: {type: recall, relevant: [burn-care], k: 3}
    controls:
      - {name: reference, score: 1, reply: "burn-care\ntea-brewing"}
      - {name: ranked-fourth, score: 0, reply: "tea-brewing\nbank-statements\nbedroom-paint\nburn-care"}

  - id: memory-leak
    prompt: server uses more RAM every hour until it crashes
    checks:
      found: {type: recall, relevant: [memory-leak], k: 3}
    controls:
      - {name: reference, score: 1, reply: "memory-leak\nram-upgrade"}
      - {name: ranked-fourth, score: 0, reply: "ram-upgrade\ncar-key\ndb-index\nmemory-leak"}

  - id: deposit
    prompt: getting my money back after moving out of a rented flat
    checks:
      found: {type: recall, relevant: [deposit], k: 3}
    controls:
      - {name: reference, score: 1, reply: "deposit\nmoving-boxes"}
      - {name: ranked-fourth, score: 0, reply: "moving-boxes\ncoin-collecting\njet-lag\ndeposit"}

  - id: bird-migration
    prompt: where do birds go for winter
    checks:
      found: {type: recall, relevant: [bird-migration], k: 3}
    controls:
      - {name: reference, score: 1, reply: "bird-migration\nbird-feeding"}
      - {name: ranked-fourth, score: 0, reply: "bird-feeding\nbank-statements\nbedroom-paint\nbird-migration"}

  - id: jump-start
    prompt: car only clicks when I turn the key
    checks:
      found: {type: recall, relevant: [jump-start], k: 3}
    controls:
      - {name: reference, score: 1, reply: "jump-start\ncar-key"}
      - {name: ranked-fourth, score: 0, reply: "car-key\nbread-rise\ndeposit\njump-start"}

  - id: vaccines
    prompt: how does a flu shot protect me
    checks:
      found: {type: recall, relevant: [vaccines], k: 3}
    controls:
      - {name: reference, score: 1, reply: "vaccines\nflu-symptoms"}
      - {name: ranked-fourth, score: 0, reply: "flu-symptoms\nspaced-practice\nbank-statements\nvaccines"}

  - id: wifi-range
    prompt: internet is bad in the upstairs bedroom
    checks:
      found: {type: recall, relevant: [wifi-range], k: 3}
    controls:
      - {name: reference, score: 1, reply: "wifi-range\nbedroom-paint"}
      - {name: ranked-fourth, score: 0, reply: "bedroom-paint\nbank-statements\nbird-feeding\nwifi-range"}

  - id: thunder
    prompt: what causes the loud bang during a storm
    checks:
      found: {type: recall, relevant: [thunder], k: 3}
    controls:
      - {name: reference, score: 1, reply: "thunder\nstorm-insurance"}
      - {name: ranked-fourth, score: 0, reply: "storm-insurance\nspanish-origins\nbank-statements\nthunder"}

  - id: spaced-practice
    prompt: stop forgetting the Spanish words I learn
    checks:
      found: {type: recall, relevant: [spaced-practice], k: 3}
    controls:
      - {name: reference, score: 1, reply: "spaced-practice\nspanish-origins"}
      - {name: ranked-fourth, score: 0, reply: "spanish-origins\nbank-statements\nbedroom-paint\nspaced-practice"}

  - id: stain-removal
    prompt: get merlot out of a white shirt
    checks:
      found: {type: recall, relevant: [stain-removal], k: 3}
    controls:
      - {name: reference, score: 1, reply: "stain-removal\nshirt-ironing"}
      - {name: ranked-fourth, score: 0, reply: "shirt-ironing\nbank-statements\nbedroom-paint\nstain-removal"}

  - id: dog-anxiety
    prompt: puppy cries whenever I go to work
    checks:
      found: {type: recall, relevant: [dog-anxiety], k: 3}
    controls:
      - {name: reference, score: 1, reply: "dog-anxiety\npuppy-food"}
      - {name: ranked-fourth, score: 0, reply: "puppy-food\nbank-statements\nbedroom-paint\ndog-anxiety"}
