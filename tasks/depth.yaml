name: depth
description: Find one fact buried in filler, at five positions and eight lengths.
defaults: {temperature: 0, runs: 1, max_tokens: 256}
tasks:
  - id: 1024-05
    category: "1024"
    haystack: {tokens: 1024, position: 0.05, fact: The code that opens the observatory's safe is 857910.}
    prompt: &question |-
      {haystack}

      According to the text above, what is the code that opens the observatory's safe?
      End with a last line `FINAL ANSWER: ...` that holds only the code.
    checks: {found: {type: regex, pattern: '(?<!\d)857\W?910(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "857910"}, {name: misread, score: 0, reply: "857913"}]
  - id: 1024-25
    category: "1024"
    haystack: {tokens: 1024, position: 0.25, fact: The code that opens the observatory's safe is 819589.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)819\W?589(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "819589"}, {name: misread, score: 0, reply: "819582"}]
  - id: 1024-50
    category: "1024"
    haystack: {tokens: 1024, position: 0.5, fact: The code that opens the observatory's safe is 924892.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)924\W?892(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "924892"}, {name: misread, score: 0, reply: "924895"}]
  - id: 1024-75
    category: "1024"
    haystack: {tokens: 1024, position: 0.75, fact: The code that opens the observatory's safe is 903743.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)903\W?743(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "903743"}, {name: misread, score: 0, reply: "903746"}]
  - id: 1024-95
    category: "1024"
    haystack: {tokens: 1024, position: 0.95, fact: The code that opens the observatory's safe is 258550.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)258\W?550(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "258550"}, {name: misread, score: 0, reply: "258553"}]
  - id: 2048-05
    category: "2048"
    haystack: {tokens: 2048, position: 0.05, fact: The code that opens the observatory's safe is 372448.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)372\W?448(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "372448"}, {name: misread, score: 0, reply: "372441"}]
  - id: 2048-25
    category: "2048"
    haystack: {tokens: 2048, position: 0.25, fact: The code that opens the observatory's safe is 806750.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)806\W?750(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "806750"}, {name: misread, score: 0, reply: "806753"}]
  - id: 2048-50
    category: "2048"
    haystack: {tokens: 2048, position: 0.5, fact: The code that opens the observatory's safe is 766606.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)766\W?606(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "766606"}, {name: misread, score: 0, reply: "766609"}]
  - id: 2048-75
    category: "2048"
    haystack: {tokens: 2048, position: 0.75, fact: The code that opens the observatory's safe is 990597.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)990\W?597(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "990597"}, {name: misread, score: 0, reply: "990590"}]
  - id: 2048-95
    category: "2048"
    haystack: {tokens: 2048, position: 0.95, fact: The code that opens the observatory's safe is 206447.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)206\W?447(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "206447"}, {name: misread, score: 0, reply: "206440"}]
  - id: 4096-05
    category: "4096"
    haystack: {tokens: 4096, position: 0.05, fact: The code that opens the observatory's safe is 443331.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)443\W?331(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "443331"}, {name: misread, score: 0, reply: "443334"}]
  - id: 4096-25
    category: "4096"
    haystack: {tokens: 4096, position: 0.25, fact: The code that opens the observatory's safe is 700771.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)700\W?771(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "700771"}, {name: misread, score: 0, reply: "700774"}]
  - id: 4096-50
    category: "4096"
    haystack: {tokens: 4096, position: 0.5, fact: The code that opens the observatory's safe is 277605.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)277\W?605(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "277605"}, {name: misread, score: 0, reply: "277608"}]
  - id: 4096-75
    category: "4096"
    haystack: {tokens: 4096, position: 0.75, fact: The code that opens the observatory's safe is 128290.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)128\W?290(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "128290"}, {name: misread, score: 0, reply: "128293"}]
  - id: 4096-95
    category: "4096"
    haystack: {tokens: 4096, position: 0.95, fact: The code that opens the observatory's safe is 531513.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)531\W?513(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "531513"}, {name: misread, score: 0, reply: "531516"}]
  - id: 8192-05
    category: "8192"
    haystack: {tokens: 8192, position: 0.05, fact: The code that opens the observatory's safe is 526498.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)526\W?498(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "526498"}, {name: misread, score: 0, reply: "526491"}]
  - id: 8192-25
    category: "8192"
    haystack: {tokens: 8192, position: 0.25, fact: The code that opens the observatory's safe is 178651.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)178\W?651(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "178651"}, {name: misread, score: 0, reply: "178654"}]
  - id: 8192-50
    category: "8192"
    haystack: {tokens: 8192, position: 0.5, fact: The code that opens the observatory's safe is 208263.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)208\W?263(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "208263"}, {name: misread, score: 0, reply: "208266"}]
  - id: 8192-75
    category: "8192"
    haystack: {tokens: 8192, position: 0.75, fact: The code that opens the observatory's safe is 231152.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)231\W?152(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "231152"}, {name: misread, score: 0, reply: "231155"}]
  - id: 8192-95
    category: "8192"
    haystack: {tokens: 8192, position: 0.95, fact: The code that opens the observatory's safe is 434641.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)434\W?641(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "434641"}, {name: misread, score: 0, reply: "434644"}]
  - id: 16384-05
    category: "16384"
    haystack: {tokens: 16384, position: 0.05, fact: The code that opens the observatory's safe is 597450.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)597\W?450(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "597450"}, {name: misread, score: 0, reply: "597453"}]
  - id: 16384-25
    category: "16384"
    haystack: {tokens: 16384, position: 0.25, fact: The code that opens the observatory's safe is 708871.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)708\W?871(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "708871"}, {name: misread, score: 0, reply: "708874"}]
  - id: 16384-50
    category: "16384"
    haystack: {tokens: 16384, position: 0.5, fact: The code that opens the observatory's safe is 571230.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)571\W?230(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "571230"}, {name: misread, score: 0, reply: "571233"}]
  - id: 16384-75
    category: "16384"
    haystack: {tokens: 16384, position: 0.75, fact: The code that opens the observatory's safe is 531994.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)531\W?994(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "531994"}, {name: misread, score: 0, reply: "531997"}]
  - id: 16384-95
    category: "16384"
    haystack: {tokens: 16384, position: 0.95, fact: The code that opens the observatory's safe is 318788.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)318\W?788(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "318788"}, {name: misread, score: 0, reply: "318781"}]
  - id: 32768-05
    category: "32768"
    haystack: {tokens: 32768, position: 0.05, fact: The code that opens the observatory's safe is 309522.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)309\W?522(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "309522"}, {name: misread, score: 0, reply: "309525"}]
  - id: 32768-25
    category: "32768"
    haystack: {tokens: 32768, position: 0.25, fact: The code that opens the observatory's safe is 432297.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)432\W?297(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "432297"}, {name: misread, score: 0, reply: "432290"}]
  - id: 32768-50
    category: "32768"
    haystack: {tokens: 32768, position: 0.5, fact: The code that opens the observatory's safe is 755751.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)755\W?751(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "755751"}, {name: misread, score: 0, reply: "755754"}]
  - id: 32768-75
    category: "32768"
    haystack: {tokens: 32768, position: 0.75, fact: The code that opens the observatory's safe is 814412.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)814\W?412(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "814412"}, {name: misread, score: 0, reply: "814415"}]
  - id: 32768-95
    category: "32768"
    haystack: {tokens: 32768, position: 0.95, fact: The code that opens the observatory's safe is 451869.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)451\W?869(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "451869"}, {name: misread, score: 0, reply: "451862"}]
  - id: 65536-05
    category: "65536"
    haystack: {tokens: 65536, position: 0.05, fact: The code that opens the observatory's safe is 444710.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)444\W?710(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "444710"}, {name: misread, score: 0, reply: "444713"}]
  - id: 65536-25
    category: "65536"
    haystack: {tokens: 65536, position: 0.25, fact: The code that opens the observatory's safe is 548131.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)548\W?131(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "548131"}, {name: misread, score: 0, reply: "548134"}]
  - id: 65536-50
    category: "65536"
    haystack: {tokens: 65536, position: 0.5, fact: The code that opens the observatory's safe is 197228.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)197\W?228(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "197228"}, {name: misread, score: 0, reply: "197221"}]
  - id: 65536-75
    category: "65536"
    haystack: {tokens: 65536, position: 0.75, fact: The code that opens the observatory's safe is 758174.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)758\W?174(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "758174"}, {name: misread, score: 0, reply: "758177"}]
  - id: 65536-95
    category: "65536"
    haystack: {tokens: 65536, position: 0.95, fact: The code that opens the observatory's safe is 643004.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)643\W?004(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "643004"}, {name: misread, score: 0, reply: "643007"}]
  - id: 131072-05
    category: "131072"
    haystack: {tokens: 131072, position: 0.05, fact: The code that opens the observatory's safe is 944717.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)944\W?717(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "944717"}, {name: misread, score: 0, reply: "944710"}]
  - id: 131072-25
    category: "131072"
    haystack: {tokens: 131072, position: 0.25, fact: The code that opens the observatory's safe is 982527.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)982\W?527(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "982527"}, {name: misread, score: 0, reply: "982520"}]
  - id: 131072-50
    category: "131072"
    haystack: {tokens: 131072, position: 0.5, fact: The code that opens the observatory's safe is 616018.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)616\W?018(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "616018"}, {name: misread, score: 0, reply: "616011"}]
  - id: 131072-75
    category: "131072"
    haystack: {tokens: 131072, position: 0.75, fact: The code that opens the observatory's safe is 524603.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)524\W?603(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "524603"}, {name: misread, score: 0, reply: "524606"}]
  - id: 131072-95
    category: "131072"
    haystack: {tokens: 131072, position: 0.95, fact: The code that opens the observatory's safe is 185423.}
    prompt: *question
    checks: {found: {type: regex, pattern: '(?<!\d)185\W?423(?!\d)'}}
    controls: [{name: reference, score: 1, reply: "185423"}, {name: misread, score: 0, reply: "185426"}]
