# Install Nchan first. On Debian or Ubuntu: apt-get install nginx-light libnginx-mod-nchan
name: nchan
command: [/usr/sbin/nginx, -p, "{dir}", -c, nginx.conf, -e, stderr]
files: [nginx.conf]
subscribe: ws://127.0.0.1:{port}/rooms/{room}
protocol: nchan
publish:
  via: http
  to: http://127.0.0.1:{port}/publish/{room}
