name: extract-json
description: "Turn a short text into JSON. Both its shape and its values are checked."
defaults: {temperature: 0, runs: 1, max_tokens: 4096}
tasks:
  - id: contact
    prompt: |-
      Extract the sender of this note as a JSON object with the keys `name` (the full name), `email`, and
      `phone` (null if it is not given).

      Hello! My colleague Ravi Menon (ravi@example.org, 555-0142) suggested that I write. Please answer to
      ines.duarte@example.com, as I am away from my desk. Regards, Inês Duarte

      Reply with the JSON alone, with no keys but those named.
    checks:
      json:
        type: json_schema
        schema: {type: object, required: [name, email, phone], maxProperties: 3}
        expected: {name: Inês Duarte, email: "ines.duarte@example.com", phone: null}
    controls:
      - name: reference
        score: 1
        reply: '{"name": "Inês Duarte", "email": "ines.duarte@example.com", "phone": null}'
      - name: misread
        score: 0
        reply: '{"name": "Inês Duarte", "email": "ines.duarte@example.com", "phone": "555-0142"}'

  - id: invoice
    prompt: |-
      Extract a JSON object with the keys `invoice` (its number, as a string), `currency` (the
      three-letter code) and `due` (the amount still to pay, as a number).

      Invoice 00731, for order 5520. Goods: €1,200.00. Tax: €240.00. Total: €1,440.00. Your deposit of
      €300.50 has been received, with thanks.

      Reply with the JSON alone, with no keys but those named.
    checks:
      json:
        type: json_schema
        schema: {type: object, required: [invoice, currency, due], maxProperties: 3}
        expected: {invoice: "00731", currency: EUR, due: 1139.5}
    controls:
      - {name: reference, score: 1, reply: '{"invoice": "00731", "currency": "EUR", "due": 1139.5}'}
      - {name: misread, score: 0, reply: '{"invoice": "00731", "currency": "EUR", "due": 1440}'}

  - id: meeting
    prompt: |-
      Extract the meeting as it now stands, as a JSON object with the keys `date` (YYYY-MM-DD), `start`
      (HH:MM, on the 24-hour clock) and `minutes` (its length, as a number).

      The review was booked for 3 March 2026 at 10 am, for an hour. It has been moved to the following day
      at half past two in the afternoon, and made half an hour longer.

      Reply with the JSON alone, with no keys but those named.
    checks:
      json:
        type: json_schema
        schema: {type: object, required: [date, start, minutes], maxProperties: 3}
        expected: {date: "2026-03-04", start: "14:30", minutes: 90}
    controls:
      - {name: reference, score: 1, reply: '{"date": "2026-03-04", "start": "14:30", "minutes": 90}'}
      - {name: misread, score: 0, reply: '{"date": "2026-03-04", "start": "02:30", "minutes": 90}'}

  - id: order
    prompt: |-
      Extract the final order as a JSON array of objects with the keys `item` (one word, singular, in
      lower case) and `quantity` (a number), in the order of first mention.

      I'll take two bagels, a muffin and a dozen cookies. Actually, make that three bagels. And forget the
      muffin, I'll have a scone instead.

      Reply with the JSON alone, with no keys but those named.
    checks:
      json:
        type: json_schema
        schema: {type: array, items: {type: object, required: [item, quantity], maxProperties: 2}}
        expected: [{item: bagel, quantity: 3}, {item: cookie, quantity: 12}, {item: scone, quantity: 1}]
    controls:
      - name: reference
        score: 1
        reply: |-
          [{"item": "bagel", "quantity": 3},
           {"item": "cookie", "quantity": 12},
           {"item": "scone", "quantity": 1}]
      - name: misread
        score: 0
        reply: |-
          [{"item": "bagel", "quantity": 2},
           {"item": "cookie", "quantity": 12},
           {"item": "scone", "quantity": 1}]

  - id: log-line
    prompt: |-
      Extract the request that failed with a server error, as a JSON object with the keys `method`, `path`
      (without the query string), `status` (a number) and `ms` (its duration in milliseconds, as a
      number).

      ```text
      GET /items?page=500 200 0.031s
      POST /login 401 0.120s
      PUT /items/17?force=1 503 2.450s
      GET /health 200 0.002s
      ```

      Reply with the JSON alone, with no keys but those named.
    checks:
      json:
        type: json_schema
        schema: {type: object, required: [method, path, status, ms], maxProperties: 4}
        expected: {method: PUT, path: "/items/17", status: 503, ms: 2450}
    controls:
      - name: reference
        score: 1
        reply: '{"method": "PUT", "path": "/items/17", "status": 503, "ms": 2450}'
      - {name: misread, score: 0, reply: '{"method": "PUT", "path": "/items/17", "status": 503, "ms": 2.45}'}

  - id: traceback
    prompt: |-
      Extract a JSON object with the keys `exception` (the name of its class), and `file`, `line` (a
      number) and `function` for the frame in which it was raised.

      ```text
      Traceback (most recent call last):
        File "app.py", line 41, in main
          report(load("prices.csv"))
        File "loader.py", line 12, in load
          return [parse(row) for row in rows]
        File "fields.py", line 7, in parse
          return row["unit_price"]
      KeyError: 'unit_price'
      ```

      Reply with the JSON alone, with no keys but those named.
    checks:
      json:
        type: json_schema
        schema: {type: object, required: [exception, file, line, function], maxProperties: 4}
        expected: {exception: KeyError, file: "fields.py", line: 7, function: parse}
    controls:
      - name: reference
        score: 1
        reply: '{"exception": "KeyError", "file": "fields.py", "line": 7, "function": "parse"}'
      - name: misread
        score: 0
        reply: '{"exception": "KeyError", "file": "app.py", "line": 7, "function": "parse"}'

  - id: listing
    prompt: |-
      Extract a JSON object with the keys `bedrooms` and `monthly_rent` (numbers), and `pets`, `parking`
      and `furnished` (true or false, or null where the text does not say).

      Bright flat on the 4th floor, with two double bedrooms and a single one. Rent is 1,350 a month, and
      the deposit is 2,700. Comes with its own space in the garage. Sorry, no animals.

      Reply with the JSON alone, with no keys but those named.
    checks:
      json:
        type: json_schema
        schema: {type: object, required: [bedrooms, monthly_rent, pets, parking, furnished], maxProperties: 5}
        expected: {bedrooms: 3, monthly_rent: 1350, pets: false, parking: true, furnished: null}
    controls:
      - name: reference
        score: 1
        reply: '{"bedrooms": 3, "monthly_rent": 1350, "pets": false, "parking": true, "furnished": null}'
      - name: misread
        score: 0
        reply: '{"bedrooms": 3, "monthly_rent": 1350, "pets": false, "parking": true, "furnished": false}'

  - id: flight
    prompt: |-
      Extract the journey as a JSON object with the keys `from` and `to`, each an object with `airport`
      (the three-letter code) and `time` (of take-off or arrival, as HH:MM on the 24-hour clock), and
      `stops` (a list of airport codes).

      You reach Helsinki (HEL) at 11:05 pm, after changing in Madrid (MAD) and then in Munich (MUC).
      Check-in at Porto (OPO) closes at 6:35 am, forty minutes before you take off.

      Reply with the JSON alone, with no keys but those named.
    checks:
      json:
        type: json_schema
        schema: {type: object, required: [from, to, stops], maxProperties: 3}
        expected: {from: {airport: OPO, time: "07:15"}, to: {airport: HEL, time: "23:05"}, stops: [MAD, MUC]}
    controls:
      - name: reference
        score: 1
        reply: >-
          {"from": {"airport": "OPO", "time": "07:15"}, "to": {"airport": "HEL", "time": "23:05"}, "stops":
          ["MAD", "MUC"]}
      - name: misread
        score: 0
        reply: >-
          {"from": {"airport": "OPO", "time": "06:35"}, "to": {"airport": "HEL", "time": "23:05"}, "stops":
          ["MAD", "MUC"]}

  - id: quoting
    prompt: |-
      Extract a JSON object with the keys `folder` and `message`, copying exactly what stands between the
      angle brackets.

      The backup of <C:\new\tables> stopped with the message <Volume "Data" is read-only>.

      Reply with the JSON alone, with no keys but those named.
    checks:
      json:
        type: json_schema
        schema: {type: object, required: [folder, message], maxProperties: 2}
        expected: {folder: 'C:\new\tables', message: 'Volume "Data" is read-only'}
    controls:
      - name: reference
        score: 1
        reply: '{"folder": "C:\\new\\tables", "message": "Volume \"Data\" is read-only"}'
      - name: misread
        score: 0
        reply: '{"folder": "C:\new\tables", "message": "Volume \"Data\" is read-only"}'

  - id: open-tickets
    prompt: |-
      List the tickets that are still open after all of these events, as a JSON array of objects with the
      keys `id` (a number) and `owner` (a name, or null if there is none), by rising id.

      Mon: Uma opens 14 and takes it. Vic opens 9, and nobody takes it.
      Tue: Uma closes 14. Wes opens 21 and takes it.
      Wed: 14 is reopened and given to Vic. Uma opens 30 and takes it.
      Thu: Wes closes 21.

      Reply with the JSON alone, with no keys but those named.
    checks:
      json:
        type: json_schema
        schema: {type: array, items: {type: object, required: [id, owner], maxProperties: 2}}
        expected: [{id: 9, owner: null}, {id: 14, owner: Vic}, {id: 30, owner: Uma}]
    controls:
      - name: reference
        score: 1
        reply: '[{"id": 9, "owner": null}, {"id": 14, "owner": "Vic"}, {"id": 30, "owner": "Uma"}]'
      - name: misread
        score: 0
        reply: '[{"id": 9, "owner": null}, {"id": 14, "owner": "Uma"}, {"id": 30, "owner": "Uma"}]'
