#!/bin/sh
# Serves /www on two ports, of which the security group admits one. /cgi-bin/try?ADDRESS tells what reaches a neighbour.
mkdir /www/cgi-bin
cat >/www/cgi-bin/try <<'END'
#!/bin/sh
printf 'Content-Type: text/plain\r\n\r\n'
ping -c 1 -W 10 "$QUERY_STRING" >/dev/null && echo ping
timeout 10 wget -q -O /dev/null "http://$QUERY_STRING:8080/lease" && echo 8080
timeout 10 wget -q -O /dev/null "http://$QUERY_STRING:8081/lease" && echo 8081
END
chmod +x /www/cgi-bin/try
httpd -p 8081 -h /www
httpd -p 8080 -h /www
