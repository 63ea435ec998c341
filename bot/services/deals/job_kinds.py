SILENCE = "deal_silence"  # its subject is a deal
CAMPAIGN = "campaign_work"  # its subject is a campaign
