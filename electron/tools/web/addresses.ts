import { isPlainlyPrivate } from '../../network/addresses';
import { forbiddenBy, type Profile } from '../profile/profile';

/** In a profile, `*` stands for public HTTPS origins only. */
export function requireDestination(profile: Profile | null, url: URL, isPrivate = isPlainlyPrivate(url)): void {
  if (!profile || profile.networkDestinations.includes(url.origin)) return;
  if (profile.networkDestinations.includes('*') && url.protocol === 'https:' && !isPrivate) return;
  throw forbiddenBy(profile, `reaching ${url.origin}`, 'networkDestinations');
}
