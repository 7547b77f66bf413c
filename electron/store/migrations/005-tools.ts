export const tools = `
  -- A server's secrets are in the platform's secret store, never here.
  CREATE TABLE mcp_servers (
    name TEXT PRIMARY KEY,
    server_json TEXT NOT NULL
  ) STRICT;

  CREATE TABLE sandbox_profiles (
    program TEXT PRIMARY KEY,
    yaml_json TEXT NOT NULL
  ) STRICT;
`;
