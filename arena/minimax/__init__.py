"""The least worst-case regret that any learner can have, where it can be computed."""
