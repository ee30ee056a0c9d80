"""LMArena's and VisionArena's battles, with a conversation for each side. Our own export has this layout."""

from arena.exchange.exports.battles import BattleRow
from arena.exchange.exports.rows import columns
from evaluators.reading.layouts import Layout

LAYOUT = Layout(
    name="LMArena",
    marks=("model_a", "model_b", "winner", "conversation_a", "conversation_b"),
    bookkeeping=columns(BattleRow),
)
