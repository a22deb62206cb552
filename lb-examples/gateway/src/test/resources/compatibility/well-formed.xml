<?xml version="1.0" encoding="UTF-8"?>
<config>
  <listen_ip>127.0.0.1</listen_ip>
  <listen_port>8080</listen_port>
  <logical_host>
    <name>127.0.0.1</name> <!-- a remark -->
    <port>8001</port>
    <conns>2</conns>
  </logical_host>
</config>
