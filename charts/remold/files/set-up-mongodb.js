// For mongosh. The member is `localhost` and clients connect directly, so the data fits any namespace or cluster.
if (!db.hello().setName) rs.initiate({ _id: 'remold', members: [{ _id: 0, host: 'localhost:27017' }] });
while (!db.hello().isWritablePrimary) sleep(100);

const admin = db.getSiblingDB('admin');
const user = { user: 'remold', pwd: process.env.MONGODB_PASSWORD };
try {
  admin.auth(user.user, user.pwd);
} catch {
  try {
    admin.createUser({ ...user, roles: ['root'] });
  } catch (error) {
    throw new Error(`mongodb-password in the Secret remold-generated does not open this volume. ${error.message}`);
  }
}
