"""Tan and Pu: the attacks FOGDM and GSDM."""
