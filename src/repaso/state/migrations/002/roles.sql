-- A path alone no longer tells its role, which depends on the store's layout.
UPDATE items SET body = json_set(CAST(body AS TEXT), '$.role', role) WHERE json_valid(CAST(body AS TEXT));
