const inBothCases = (name: string): string[] => [name.toLowerCase(), name];

export const PROXY_VARIABLES = ['HTTPS_PROXY', 'HTTP_PROXY', 'ALL_PROXY', 'NO_PROXY'].flatMap(inBothCases);

/** Each names a file or folder of certificates, for OpenSSL, Node, Python, curl or Git. */
export const CERTIFICATE_VARIABLES = [
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_FILE',
  'SSL_CERT_DIR',
  'REQUESTS_CA_BUNDLE',
  'PIP_CERT',
  'CURL_CA_BUNDLE',
  'GIT_SSL_CAINFO',
];

/** Node heeds a proxy, and the system's certificates, only when these tell it to. */
const NODE_SWITCHES = ['NODE_USE_ENV_PROXY', 'NODE_USE_SYSTEM_CA'];

export const NETWORK_VARIABLES = [...PROXY_VARIABLES, ...CERTIFICATE_VARIABLES, ...NODE_SWITCHES];

/** What a process that may use the network inherits, so that it gets out the way the user's other programs do. */
export function networkEnvironment(env: NodeJS.ProcessEnv): Record<string, string> {
  return Object.fromEntries(NETWORK_VARIABLES.flatMap((name) => (env[name] ? [[name, env[name]]] : [])));
}
