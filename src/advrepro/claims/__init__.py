"""The ledger: each claim of paper/claims.yaml, decided from finished runs. Imports no torch."""
