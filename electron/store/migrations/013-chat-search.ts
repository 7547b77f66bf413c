export const chatSearch = `
`;
