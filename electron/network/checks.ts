import type { Check } from '#shared/contract/system';
import { messageOf } from '#shared/failure';
import { describeProxy, proxiesFromPac, proxyFromSetting, type SystemNetwork, settingOf } from './proxies';
import { readTrust } from './trust';
import { proxySetting } from './ways';

/** The system is asked which way it would take to an ordinary site. Nothing is sent there. */
async function wayFor(protocol: string, env: NodeJS.ProcessEnv, system: SystemNetwork): Promise<string | undefined> {
  const setting = proxySetting(env, protocol);
  if (setting) return describeProxy(proxyFromSetting(setting));
  const [way] = proxiesFromPac((await system.resolveProxy?.(`${protocol}//example.com/`)) ?? 'DIRECT');
  return way ? describeProxy(way) : undefined;
}

async function proxiesInForce(env: NodeJS.ProcessEnv, system: SystemNetwork): Promise<string> {
  const [secure, plain] = [await wayFor('https:', env, system), await wayFor('http:', env, system)];
  if (!secure && !plain) return 'None';
  const ways = secure === plain ? [secure] : [`HTTPS: ${secure ?? 'none'}`, `HTTP: ${plain ?? 'none'}`];
  const exceptions = settingOf(env, 'NO_PROXY');
  return [...ways, ...(exceptions ? [`not for ${exceptions.value} (from ${exceptions.variable})`] : [])].join('; ');
}

async function checkProxy(env: NodeJS.ProcessEnv, system: SystemNetwork): Promise<Check> {
  const check = { id: 'proxy', label: 'Proxy' };
  try {
    return { ...check, ok: true, detail: await proxiesInForce(env, system) };
  } catch (error) {
    return { ...check, ok: false, detail: `${messageOf(error)}.`, remedy: 'Correct that, then restart.' };
  }
}

function checkCertificates(env: NodeJS.ProcessEnv): Check {
  const check = { id: 'certificates', label: 'Certificates' };
  const { system, files, problems } = readTrust(env);
  if (problems.length > 0) {
    const remedy = 'Name a PEM file of certificates there, or unset the variable. Then restart.';
    return { ...check, ok: false, detail: `${problems.join('. ')}.`, remedy };
  }
  const stores = [
    'The public authorities',
    ...(system ? ["the system's store"] : []),
    ...files.map(({ variable, path, certificates }) => `${certificates.length} in ${path} (from ${variable})`),
  ];
  return { ...check, ok: true, detail: new Intl.ListFormat('en').format(stores) };
}

export async function checkNetwork(env: NodeJS.ProcessEnv, system: SystemNetwork): Promise<Check[]> {
  return [await checkProxy(env, system), checkCertificates(env)];
}
