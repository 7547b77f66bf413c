export const spendingCaps = '';
