export const authoring = `
`;
