"""The hidden Markov model behind the default method's class smoothing: true phases, and a classifier that errs."""
