"""Arms, rule sets, scenarios and bindings, as YAML."""
