from domain.deals.campaign import Campaign
from domain.deals.tracker import Tracker
from storage.deals.columns import columns_of, loaded
from storage.session import Row, Session, readable


def _campaign(row: Row) -> Campaign:
    return loaded(Campaign, row, tracker=loaded(Tracker, row))


def get(db: Session, campaign_id: str) -> Campaign | None:
    row = db.row("SELECT * FROM campaigns WHERE id = ?", campaign_id)
    return _campaign(row) if row else None


def named(db: Session, server_id: int, name: str) -> Campaign | None:
    row = db.row(
        "SELECT * FROM campaigns WHERE server_id = ? AND folded_name = ?", server_id, name.casefold()
    )
    return _campaign(row) if row else None


def of_server(db: Session, server_id: int) -> list[Campaign]:
    """Newest first. Their number has a cap."""
    rows = db.rows("SELECT * FROM campaigns WHERE server_id = ? ORDER BY created_at DESC, name", server_id)
    return list(readable("campaigns", _campaign, rows))


def count(db: Session, server_id: int) -> int:
    return int(db.value("SELECT COUNT(*) FROM campaigns WHERE server_id = ?", server_id))


def save(db: Session, campaign: Campaign) -> None:
    db.also_changes(campaign.server_id)
    values = columns_of(campaign, without=("id", "tracker")) | columns_of(campaign.tracker)
    db.put("campaigns", {"id": campaign.id}, values | {"folded_name": campaign.name.casefold()})


def remove(db: Session, campaign_id: str) -> None:
    db.run("DELETE FROM campaigns WHERE id = ?", campaign_id)
