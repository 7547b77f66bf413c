export const reuse = '';
