"""Adversaries as data: their scripts, their files, the players that run them, and a sentence for each."""
