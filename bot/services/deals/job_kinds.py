SILENCE = "deal_silence"  # its subject is a deal
CAMPAIGN = "campaign_work"  # its subject is a campaign
ABSENCE = "deal_absence"  # its subject is a server
