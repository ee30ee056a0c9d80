"""A demo that runs no models is a showcase: everyone may read its recording, as otherwise only admins can."""

# None of these stores or starts anything.
READING_ACTIONS = frozenset(
    (
        *("caught", "next_battle", "check_result"),
        *("audit_status", "open_audit"),
        *("benchmark_overview", "list_runs", "open_run", "items_of_run", "scores_as", "chart_categories"),
        *("diff_choices", "run_diff", "changed_items"),
    )
)
