plugins { application }

repositories {
    mavenLocal { content { includeGroup("io.evenkeel") } }
    mavenCentral()
}

dependencies { implementation("io.evenkeel:lb-netty:0.2.0") }

application { mainClass = "host.Main" }
