"""Who may reach the page, from where, and what each link may ask for."""
