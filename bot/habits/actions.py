"""Chat's actions for batteries and totals."""

from bot.core.actions import simple
from bot.habits import views

simple("battery", "battery", views.show_battery, "Show my batteries", r"battery")
simple(
    "status",
    "status",
    lambda ctx: views.show_status(ctx, max(0, ctx.now - ctx.installation.started_at)),
    "Show my totals",
    r"status",
)
