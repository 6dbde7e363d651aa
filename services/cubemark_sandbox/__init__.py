"""Untrusted JavaScript in, a build out. The service keeps no state and calls no other."""
