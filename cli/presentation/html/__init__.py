"""What the HTML export and the page share: templates, style and charts."""
