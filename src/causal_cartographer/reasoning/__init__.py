"""CTG-Reason: counterfactuals, one checked step at a time."""
