/** The same on the command line and in the settings, so that a worker and a run that name neither find each other. */
export const TEMPORAL_DEFAULTS = { namespace: 'default', taskQueue: 'repertoire' };
