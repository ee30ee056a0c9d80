"""Steps that several browser tests take."""


def ask(page, prompt="What is it?"):
    page.get_by_label("Question", exact=True).fill(prompt)
    page.keyboard.press("Enter")


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def ballots(arena):
    return [ballot for batch in arena.store.ballots.all_standing() for ballot in batch]
