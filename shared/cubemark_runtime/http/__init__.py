"""What every service's HTTP app has in common."""
