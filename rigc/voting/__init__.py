"""Blind ballots between built skeletons, and the ledger of the votes cast on them."""
