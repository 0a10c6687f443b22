// Makes the reference servers, which listen on every interface, listen on loopback and say where.
const { Server } = require("node:net");
const listen = Server.prototype._listen2;
Server.prototype._listen2 = function (_address, port, _family, ...rest) {
  listen.call(this, "127.0.0.1", port, 4, ...rest);
  if (process.env.PORT) console.log(`http://127.0.0.1:${this.address().port}`);
};
