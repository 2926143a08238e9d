# The parameters are those of the bilingual centre in the examples of ContactCenters, a library of
# the Université de Montréal (github.com/umontreal-simul/contactcenters).
name: Bilingual call centre
description: A week of calls in two languages. Some agents speak both, and callers who hang up may ring back.
time_unit: min

nodes:
  - {type: resource, name: english, capacity: 7}
  - {type: resource, name: spanish, capacity: 7}
  - {type: resource, name: bilingual, capacity: 4}
  - type: source
    name: callers
    rate: {period: 1 d, steps: [[8:00, 9:00, 200], [9:00, 17:00, 100]]}
    per: 1 h
    stop: 5 d
    kind: {choice: {en: 1, es: 1}}
    attrs: {patience: {exp: 2}}     # the same at each attempt
    to: calls
  - type: server
    name: calls
    units: unlimited                # only the agents limit it
    needs:
      by: kind
      map:
        en: {any: [english, bilingual]}
        es: {any: [spanish, bilingual]}
    service: {by: kind, map: {en: {uniform: [3, 7]}, es: {uniform: [4, 6]}}}
    renege:
      after: {attr: patience}
      to: [{to: ringing back, p: 75%}, {to: lost, p: 25%}]
    to: served
  - {type: delay, name: ringing back, time: 20, to: calls}
  - {type: sink, name: served}
  - {type: sink, name: lost}

measures:
  on hold: {of: wait, at: calls, within: [1]}

scenarios:
  # Keep the bilingual agents for the calls that nobody else is free to take.
  specialists first:
    calls.needs: {by: kind, map: {en: {first: [english, bilingual]}, es: {first: [spanish, bilingual]}}}

run: {until: empty, replications: 200}
