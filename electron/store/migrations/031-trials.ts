export const trials = '';
