<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <!-- libtorch and PostgreSQL in it are those of the machine that builds. -->
  <id>${libtorch.platform}</id>
  <formats>
    <!-- Nearly all of it is jars, which are compressed already. -->
    <format>tar</format>
  </formats>
  <files>
    <file>
      <source>sweepyard</source>
      <fileMode>0755</fileMode>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>${project.build.directory}/quarkus-app</directory>
      <outputDirectory>app</outputDirectory>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}</directory>
      <outputDirectory/>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
      <includes>
        <include>README.md</include>
        <include>CHANGELOG.md</include>
        <include>docs/**</include>
        <include>examples/*.yaml</include>
        <!-- By name, so that data which someone keeps beside them is not handed on. -->
        <include>examples/data/similarity-*.csv</include>
        <include>examples/data/relation.csv</include>
      </includes>
    </fileSet>
  </fileSets>
</assembly>
