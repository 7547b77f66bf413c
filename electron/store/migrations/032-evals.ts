export const evals = '';
