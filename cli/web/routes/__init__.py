"""The page's routes, one Blueprint to a module. `cli.web.app` says which site has which."""
