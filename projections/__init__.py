"""What the record means. `projections.campaign.Campaign` is the door."""
