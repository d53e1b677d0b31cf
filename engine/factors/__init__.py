"""Tables over variables, and the algebra on them."""
