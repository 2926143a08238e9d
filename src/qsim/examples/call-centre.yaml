# The parameters are those of the call centre in the tutorial of SSJ, the simulation library of the
# Université de Montréal (github.com/umontreal-simul/ssj). Time 0 is when the lines open.
name: Call centre
description: One day of hourly demand and staffing, with busy and quiet days and callers who hang up.
time_unit: s

nodes:
  - type: source
    name: calls
    rate: {step: 1 h, values: [100, 150, 150, 180, 200, 150, 150, 150, 120, 100, 80, 70, 60]}
    per: 1 h
    rate_factor: {gamma: {mean: 1, sd: 0.05}}     # how busy the whole day is
    stop: 13 h
    to: agents
  - type: server
    name: agents
    service: {exp: 100}
    # The last four stay on until every caller has been served.
    schedule: {step: 1 h, values: [4, 6, 8, 8, 8, 7, 8, 8, 6, 6, 4, 4, 4], repeat: false}
    on_close: finish
    renege:
      after: {mix: [[0, 0.1], [{exp: 1000}, 0.9]]}  # one caller in ten will not wait at all
    to: answered
  - {type: sink, name: answered}

measures:
  # `on hold.within.20` is the service level. Those who hung up count with the time they waited.
  on hold: {of: wait, at: agents, over: all, within: [20], percentiles: [90]}

run: {until: empty, replications: 1000}
