"""The search for the adversary that breaks a learner, and the exact worst case of a short match."""
