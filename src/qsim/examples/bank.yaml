name: Bank
description: Three tellers share one line, and some customers go on to an adviser.
time_unit: min

# Try `--set tellers.units=4`, or `qsim compare` for the scenarios.
scenarios:
  fourth teller: {tellers.units: 4}
  quicker service: {tellers.service.mean: 4.5}

nodes:
  - type: source
    name: door
    arrival: {exp: 2}                       # the mean gap between customers
    to: tellers
  - type: server
    name: tellers
    units: 3
    service: {lognormal: {mean: 5, sd: 2}}
    to:
      - {to: adviser, p: 0.1}
      - {to: out, p: 0.9}
  - type: server
    name: adviser
    service: {tri: [5, 10, 21]}             # least, most likely, most
    to: out
  - type: sink
    name: out

run: {until: 10000, warmup: 500, replications: 100}
