"""One file a page. Each gathers what its template shows, and changes nothing."""
