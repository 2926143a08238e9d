"""How a field is written, checked and held: validators, numbers, values, routes and roles."""
